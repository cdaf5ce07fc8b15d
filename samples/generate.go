//go:build ignore

// Writes the made-up tables of this folder: go run generate.go
package main

import (
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"strings"
)

func houses(random *rand.Rand) string {
	table := "sqft,bedrooms,yard,price,price_curved\n"
	for range 200 {
		sqft := 600 + 10*random.IntN(281)
		bedrooms := max(1, sqft/700+random.IntN(3)-1)
		yard := 50 * random.IntN(71)
		price := float64(150*sqft+8000*bedrooms+12*yard+20000) + 6000*random.NormFloat64()
		curved := (40000 + 0.07*float64(sqft*sqft) + 0.03*float64(sqft*yard)) * (1 + 0.02*random.NormFloat64())
		table += fmt.Sprintf("%d,%d,%d,%.0f,%.0f\n", sqft, bedrooms, yard, 100*math.Round(price/100), 100*math.Round(curved/100))
	}
	return table
}

func twoVectors(random *rand.Rand) string {
	var header, first, second strings.Builder
	for i := range 100 {
		fmt.Fprintf(&header, "x%d,", i+1)
		fmt.Fprintf(&first, "%.3f,", random.Float64())
		fmt.Fprintf(&second, "%.3f,", random.Float64())
	}
	return header.String() + "a,b\n" + first.String() + "0.01,0.99\n" + second.String() + "0.99,0.01\n"
}

func main() {
	for name, table := range map[string]func(*rand.Rand) string{"houses.csv": houses, "two-vectors.csv": twoVectors} {
		if err := os.WriteFile(name, []byte(table(rand.New(rand.NewPCG(1, 2)))), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
