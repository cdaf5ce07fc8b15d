module nnc

go 1.26
