#include "textflag.h"

// func floatMode() uint64
TEXT ·floatMode(SB), NOSPLIT, $8-8
	STMXCSR (SP)
	MOVL (SP), AX
	MOVQ AX, ret+0(FP)
	RET

// func setFloatMode(mode uint64)
TEXT ·setFloatMode(SB), NOSPLIT, $8-8
	MOVQ mode+0(FP), AX
	MOVL AX, (SP)
	LDMXCSR (SP)
	RET

// func Prefetch(values []float32)
TEXT ·Prefetch(SB), NOSPLIT, $0-24
	MOVQ values_base+0(FP), AX
	MOVQ values_len+8(FP), CX
	LEAQ (AX)(CX*4), CX
	ANDQ $-64, AX
line:
	PREFETCHT0 (AX)
	ADDQ $64, AX
	CMPQ AX, CX
	JCS line
	RET

// func Pause()
TEXT ·Pause(SB), NOSPLIT, $0-0
	PAUSE
	RET
