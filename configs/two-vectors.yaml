# The smallest check that backpropagation works: a deep, narrow, all-sigmoid network learns two
# rows by heart. There is nothing to generalise to, so no row is held out.
data: ../samples/two-vectors.csv
target: [a, b]
test_fraction: 0

preset: classic
hidden: [20, 6, 3]
activation: sigmoid
output_activation: sigmoid
scaling: none
learning_rate: 0.1
epochs: 100000
