#include "go_asm.h"
#include "textflag.h"
#include "run_amd64.h"

#define STOPS  R10 // a bit for each stop in the bytes from CELL on
#define SECOND R11 // 1 if STOPS is left from the cell before
#define ZEROS  R12 // the text of four zero cells
#define SCALE  CX  // 2 × decimal places + 1 if negative

// func scanShortVectors(text unsafe.Pointer, pos int, stop byte, out []float32, tallies []Tally, n int) (done, next int)
TEXT ·scanShortVectors(SB), NOSPLIT, $0-96
	MOVQ text+0(FP), CELL
	MOVQ out_base+24(FP), OUT
	MOVQ out_len+32(FP), LEFT
	MOVQ tallies_base+48(FP), TALLY
	SEEK(pos+8(FP), n+72(FP))
	JLE  finish

	MOVBLZX      stop+16(FP), AX
	VMOVD        AX, X8
	VPBROADCASTB X8, Y8
	MOVQ         $0x0100010001000100, ZEROS
	IMULQ        AX, ZEROS
	MOVQ         $0x0030003000300030, AX
	ORQ          AX, ZEROS
	SPREAD($0x30303030, X9)  // '0'
	SPREAD($0x09090909, X10)
	SPREAD($0x010a010a, X11) // 10 and 1 for pairs of digits,
	SPREAD($0x00010064, X12) // 100 and 1 for pairs of those,
	SPREAD($0x00012710, X13) // and 10000 and 1
	VPXOR        X7, X7, X7
	LEAQ         ·ramp(SB), R13
	LEAQ         ·gap(SB), R14
	LEAQ         ·divisors(SB), R15

fresh:
	XORL SECOND, SECOND

cell:
	MOVQ  (CELL), AX
	XORQ  ZEROS, AX
	TESTW AX, AX
	JZ    zeros

number:
	// One search finds two cells' ends, which halves the wait for the next cell.
	XORL      $1, SECOND
	JZ        found
	VPCMPEQB  (CELL), Y8, Y0
	VPMOVMSKB Y0, STOPS

found:
	TZCNTL STOPS, LENGTH
	CMPL   LENGTH, $15
	JA     finish

	// X0 gets the digits' values and 0 for other bytes; DX a bit for each of those but a sign.
	VMOVDQU   (CELL), X0
	VPSUBB    X9, X0, X0
	VPMINUB   X10, X0, X1
	VPCMPEQB  X0, X1, X1
	VPAND     X1, X0, X0
	VPMOVMSKB X1, DX
	BZHIL     LENGTH, DX, AX
	JZ        finish             // no digit
	XORL      SCALE, SCALE
	CMPB      (CELL), $'-'
	SETEQ     SCALE
	ORL       SCALE, DX
	NOTL      DX
	VMOVDQU   (R13)(LENGTH*1), X1
	BZHIL     LENGTH, DX, DX
	JZ        convert

	BLSRL   DX, AX
	JNZ     finish               // two such bytes
	TZCNTL  DX, DX
	MOVBLZX (CELL)(DX*1), AX
	CMPB    AX, Tally_Mark(TALLY)
	JNE     finish
	NOTQ    DX
	ADDQ    LENGTH, DX         // decimal places
	VPADDB  (R14)(DX*1), X1, X1
	LEAQ    (SCALE)(DX*2), SCALE

convert:
	// Sixteen digits become two halves, and then one exact whole number.
	VPSHUFB    X1, X0, X0
	JOIN(X0, X11, X12, X13)
	VMOVQ      X0, AX
	MOVL       AX, DX
	SHRQ       $32, AX
	IMUL3Q     $100000000, DX, DX
	ADDQ       DX, AX
	VCVTSI2SDQ AX, X7, X0
	VDIVSD     (R15)(SCALE*8), X0, X0
	PUT

	INCL  LENGTH
	ADDQ  LENGTH, CELL
	SHRXL LENGTH, STOPS, STOPS
	DECQ  LEFT
	JNZ   cell
	JMP   finish

zeros:
	CMPQ    LEFT, $4
	JL      number
	VMOVDQU X7, (OUT)
	TESTQ   AX, AX
	JNZ     fewZeros
	ADDQ    $8, CELL
	ADDQ    $16, OUT
	ADDQ    $(4*Tally__size), TALLY
	SUBQ    $4, LEFT
	JNZ     fresh
	JMP     finish

fewZeros:
	TZCNTQ AX, AX
	SHRL   $4, AX
	LEAQ   (CELL)(AX*2), CELL
	LEAQ   (OUT)(AX*4), OUT
	SUBQ   AX, LEFT
	IMUL3Q $Tally__size, AX, AX
	ADDQ   AX, TALLY
	JMP    fresh

finish:
	VZEROUPPER
	MOVQ out_len+32(FP), AX
	SUBQ LEFT, AX
	MOVQ AX, done+80(FP)
	SUBQ text+0(FP), CELL
	MOVQ CELL, next+88(FP)
	RET
