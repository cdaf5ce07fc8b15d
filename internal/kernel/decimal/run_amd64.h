// What the two loops share. They are not generated like the other kernels: there is nothing to vary.

#define CELL   SI // the next cell's first byte
#define OUT    DI // its place in out,
#define TALLY  R8 // and in tallies
#define LEFT   R9 // cells still wanted
#define LENGTH BX // of the cell

#define SPREAD(value, to) MOVL value, AX; VMOVD AX, X0; VPBROADCASTD X0, to

// SEEK turns the text's start in CELL, those of out and tallies, and their length in LEFT
// into the places of cell n. It leaves the flags of LEFT.
#define SEEK(pos, n) \
	ADDQ   pos, CELL;            \
	MOVQ   n, AX;                \
	LEAQ   (OUT)(AX*4), OUT;     \
	IMUL3Q $Tally__size, AX, DX; \
	ADDQ   DX, TALLY;            \
	SUBQ   AX, LEFT

// JOIN turns each 16 digits' values in v into two numbers of eight digits, given the weights
// of pairs of digits, of pairs of those, and of pairs of those.
#define JOIN(v, tens, hundreds, myriads) \
	VPMADDUBSW tens, v, v;     \
	VPMADDWD   hundreds, v, v; \
	VPACKUSDW  v, v, v;        \
	VPMADDWD   myriads, v, v

// PUT writes and tallies the float64 in X0, and steps to the next column. X7 is 0, and -0 + 0 is 0.
#define PUT \
	VADDSD    X7, X0, X0;               \
	VCVTSD2SS X0, X0, X1;               \
	VMOVSS    X1, (OUT);                \
	VADDSD    Tally_Sum(TALLY), X0, X1; \
	VMINSD    Tally_Min(TALLY), X0, X2; \
	VMAXSD    Tally_Max(TALLY), X0, X3; \
	VMOVSD    X1, Tally_Sum(TALLY);     \
	VMOVSD    X2, Tally_Min(TALLY);     \
	VMOVSD    X3, Tally_Max(TALLY);     \
	INCQ      Tally_Count(TALLY);       \
	ADDQ      $4, OUT;                  \
	ADDQ      $Tally__size, TALLY
