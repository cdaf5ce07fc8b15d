#include "textflag.h"

// func floatMode() uint64
TEXT ·floatMode(SB), NOSPLIT, $0-8
	MRS FPCR, R0
	MOVD R0, ret+0(FP)
	RET

// func setFloatMode(mode uint64)
TEXT ·setFloatMode(SB), NOSPLIT, $0-8
	MOVD mode+0(FP), R0
	MSR R0, FPCR
	RET

// func Prefetch(values []float32)
TEXT ·Prefetch(SB), NOSPLIT, $0-24
	MOVD values_base+0(FP), R0
	MOVD values_len+8(FP), R1
	ADD R1<<2, R0, R1
	AND $-64, R0
line:
	PRFM (R0), PLDL1KEEP
	ADD $64, R0
	CMP R1, R0
	BLO line
	RET

// func Pause()
TEXT ·Pause(SB), NOSPLIT, $0-0
	YIELD
	RET
