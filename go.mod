module nnc

go 1.26.0

require (
	golang.org/x/sys v0.51.0
	golang.org/x/text v0.45.0
)
