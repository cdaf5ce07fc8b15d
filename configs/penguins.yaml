# Which of three species is this penguin? Everything not named here follows the auto preset.
data: ../samples/penguins.csv
target: species
ignore: [year]
