// Command nnc trains neural networks on CSV files, tests them and predicts with them.
package main

import "os"

func main() { os.Exit(run(os.Args[1:])) }
