# Handwritten digits the classic way: sigmoids throughout, squared error, one row at a time.
#
# The data is MNIST (LeCun, Cortes and Burges) as CSV: a header, then a label and 784 pixels a row.
# It is published in that layout at kaggle.com/datasets/oddrationale/mnist-in-csv. Put the two files
# in a folder named data beside configs, or name them with --data and --test-data.
data: ../data/mnist_train.csv
test_data: ../data/mnist_test.csv
target: 1 # the first column

preset: classic
hidden: [200, 80]
activation: sigmoid
output_activation: sigmoid
loss: mse
init: xavier
learning_rate: 0.3
schedule: cosine
epochs: 15
