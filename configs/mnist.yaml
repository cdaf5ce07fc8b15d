# Handwritten digits, quickly, with one plain network.
#
# The data is MNIST (LeCun, Cortes and Burges) as CSV: a header, then a label and 784 pixels a row.
# It is published in that layout at kaggle.com/datasets/oddrationale/mnist-in-csv. Put the two files
# in a folder named data beside configs, or name them with --data and --test-data.
data: ../data/mnist_train.csv
test_data: ../data/mnist_test.csv
target: 1 # the first column

preset: plain
hidden: [256, 128]
activation: silu
scaling: max
optimizer: adam
learning_rate: 0.006
scaling_decay: 0.95
weight_decay: 0.05
schedule: cosine
batch_size: 128
# No validation rows and no early stop: all 60,000 digits train, and the last weights are saved.
epochs: 2
validation_fraction: 0
