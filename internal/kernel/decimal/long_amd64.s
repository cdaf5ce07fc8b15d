#include "go_asm.h"
#include "textflag.h"
#include "run_amd64.h"

#define NEXT     R10 // the cell after this one
#define START    R11 // of the number, inside any quotes
#define NEGATIVE R12 // 1 or 0
#define POWER    R13 // of ten, that the digits are to be divided by
#define END      R14 // of the digits before any exponent, from START
#define MARK     R15 // the decimal mark; then 1 if the number has it, or 0
#define OTHERS   CX  // a bit for each byte that is no digit and not yet explained, and one at LENGTH

// func scanLongVectors(text unsafe.Pointer, pos int, stop byte, out []float32, tallies []Tally, n int) (done, next int)
TEXT ·scanLongVectors(SB), NOSPLIT, $0-96
	MOVQ text+0(FP), CELL
	MOVQ out_base+24(FP), OUT
	MOVQ out_len+32(FP), LEFT
	MOVQ tallies_base+48(FP), TALLY
	SEEK(pos+8(FP), n+72(FP))
	JLE  finish

	MOVBLZX      stop+16(FP), AX
	VMOVD        AX, X8
	VPBROADCASTB X8, Y8
	SPREAD($0x22222222, Y6)  // '"'
	SPREAD($0x30303030, Y9)  // '0'
	SPREAD($0x09090909, Y10)
	SPREAD($0x010a010a, Y11)
	SPREAD($0x00010064, Y12)
	SPREAD($0x00012710, Y13)
	VPXOR        X7, X7, X7

cell:
	// The next cell waits only for this search, so the processor converts several at once.
	CMPB      (CELL), $'"'
	JEQ       quoted
	MOVQ      CELL, START
	VMOVDQU   (START), Y0
	VPCMPEQB  Y0, Y8, Y1
	VPMOVMSKB Y1, LENGTH
	TZCNTL    LENGTH, LENGTH
	CMPL      LENGTH, $8
	JB        finish                    // the short loop is faster
	LEAQ      1(START)(LENGTH*1), NEXT
	MOVBLZX   Tally_Mark(TALLY), MARK
	JMP       number

quoted:
	LEAQ      1(CELL), START
	VMOVDQU   (START), Y0
	VPCMPEQB  Y0, Y6, Y1
	VPMOVMSKB Y1, LENGTH
	TZCNTL    LENGTH, LENGTH
	LEAQ      2(START)(LENGTH*1), NEXT
	MOVBLZX   stop+16(FP), AX
	CMPB      AX, -1(NEXT)
	JNE       finish
	MOVBLZX   Tally_QuotedMark(TALLY), MARK

number:
	CMPL      LENGTH, $31
	JA        finish
	VPSUBB    Y9, Y0, Y0
	VPMINUB   Y10, Y0, Y1
	VPCMPEQB  Y0, Y1, Y1
	VPMOVMSKB Y1, OTHERS
	XORL      NEGATIVE, NEGATIVE
	CMPB      (START), $'-'
	SETEQ     NEGATIVE
	ORL       NEGATIVE, OTHERS
	NOTL      OTHERS

	TZCNTL  OTHERS, END
	XORL    POWER, POWER
	CMPB    MARK, (START)(END*1)
	MOVL    $0, MARK
	JNE     gather
	CMPL    END, LENGTH
	JEQ     gather               // that was the stop
	INCL    MARK
	BLSRL   OTHERS, OTHERS
	MOVQ    END, POWER
	NOTQ    POWER
	TZCNTL  OTHERS, END
	ADDQ    END, POWER           // decimal places

gather:
	// The digits go to the end of Y0: the places as they lie, and those before the mark from a byte earlier.
	LEAQ      -32(START)(END*1), AX
	VMOVDQU   (AX), Y0
	SUBQ      MARK, AX
	VMOVDQU   (AX), Y1
	LEAQ      ·lastBytes(SB), DX
	VMOVDQU   (DX)(POWER*1), Y2
	VPBLENDVB Y2, Y0, Y1, Y0
	MOVQ      END, AX
	SUBQ      MARK, AX
	SUBQ      NEGATIVE, AX
	JZ        finish                // no digit
	VPSUBB    Y9, Y0, Y0
	VPAND     (DX)(AX*1), Y0, Y0
	CMPL      END, LENGTH
	JEQ       convert

	// An exponent is e, perhaps a sign, and one or two digits.
	MOVBLZX (START)(END*1), AX
	ORL     $0x20, AX
	CMPL    AX, $'e'
	JNE     finish
	BTRL    END, OTHERS
	MOVBLZX 1(START)(END*1), MARK
	LEAL    -'+'(MARK), AX
	XORL    DX, DX
	TESTL   $~2, AX               // + and - are two apart
	SETEQ   DX
	ADDL    DX, END
	BTRL    END, OTHERS
	TZCNTL  OTHERS, OTHERS
	CMPL    OTHERS, LENGTH
	JNE     finish
	SUBL    END, OTHERS
	SUBL    $2, OTHERS            // 0 for one digit, 1 for two
	CMPL    OTHERS, $1
	JA      finish
	MOVBLZX -2(START)(LENGTH*1), AX
	ANDL    $15, AX
	IMULL   OTHERS, AX
	IMUL3L  $10, AX, AX
	MOVBLZX -1(START)(LENGTH*1), DX
	LEAQ    -'0'(AX)(DX*1), AX
	LEAQ    (POWER)(AX*1), DX
	SUBQ    AX, POWER
	CMPL    MARK, $'-'
	CMOVQEQ DX, POWER

convert:
	CMPQ         POWER, $27
	JA           finish
	JOIN(Y0, Y11, Y12, Y13)
	VMOVQ        X0, CX
	RORQ         $32, CX
	CMPQ         CX, $1000
	JAE          finish             // more than 19 digits
	VEXTRACTI128 $1, Y0, X0
	VMOVQ        X0, AX
	MOVL         AX, DX
	SHRQ         $32, AX
	IMUL3Q       $100000000, CX, CX
	ADDQ         CX, DX
	IMUL3Q       $100000000, DX, DX
	ADDQ         DX, AX

	// This is divideExactly.
	LEAQ       ·powersOfFive(SB), DX
	MOVQ       (DX)(POWER*8), BX
	LZCNTQ     AX, CX
	SHLXQ      CX, AX, AX
	LZCNTQ     BX, DX
	SHLXQ      DX, BX, BX
	ADDQ       POWER, CX
	LEAQ       (1023-62)(DX), POWER
	SUBQ       CX, POWER
	MOVQ       AX, DX
	SHRQ       $2, DX
	SHLQ       $62, AX
	DIVQ       BX
	XORL       CX, CX
	TESTQ      DX, DX
	SETNE      CX
	ORQ        CX, AX
	VCVTSI2SDQ AX, X7, X0
	SHLQ       $11, NEGATIVE
	ORQ        NEGATIVE, POWER
	SHLQ       $52, POWER
	VMOVQ      POWER, X1
	VMULSD     X1, X0, X0
	PUT

	MOVQ NEXT, CELL
	DECQ LEFT
	JNZ  cell

finish:
	VZEROUPPER
	MOVQ out_len+32(FP), AX
	SUBQ LEFT, AX
	MOVQ AX, done+80(FP)
	SUBQ text+0(FP), CELL
	MOVQ CELL, next+88(FP)
	RET
