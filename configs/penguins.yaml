# Which of three species is this penguin? The default preset, an ensemble, decides the rest.
data: ../samples/penguins.csv
target: species
ignore: [year]
