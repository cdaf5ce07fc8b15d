# Handwritten digits, above 98 % in well under a second.
#
# The data is MNIST (LeCun, Cortes and Burges) as CSV: a header, then a label and 784 pixels a row.
# It is published in that layout as kaggle.com/datasets/oddrationale/mnist-in-csv. Put the two files
# in a folder named data beside configs, or name them with --data and --test-data.
data: ../data/mnist_train.csv
test_data: ../data/mnist_test.csv
target: 1 # the first column

hidden: [256, 128]
activation: relu
scaling: max
optimizer: adam
learning_rate: 0.004
schedule: cosine
batch_size: 128
# A fixed number of epochs, so all 60,000 digits train and no test digit chooses anything.
epochs: 5
validation_fraction: 0
