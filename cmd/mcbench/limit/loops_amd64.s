#include "textflag.h"

// Each macro repeats an instruction on twelve registers: enough to hide its latency.
#define EACH_Y(DO) DO(0, Y0); DO(1, Y1); DO(2, Y2); DO(3, Y3); DO(4, Y4); DO(5, Y5); DO(6, Y6); DO(7, Y7); DO(8, Y8); DO(9, Y9); DO(10, Y10); DO(11, Y11)
#define EACH_Z(DO) DO(0, Z0); DO(1, Z1); DO(2, Z2); DO(3, Z3); DO(4, Z4); DO(5, Z5); DO(6, Z6); DO(7, Z7); DO(8, Z8); DO(9, Z9); DO(10, Z10); DO(11, Z11)

#define ZERO(i, R) VXORPD R, R, R
#define MULTIPLY_ADD(i, R) VFMADD231PD R, R, R
#define LOAD_Y(i, R) VMOVUPD (32*i)(SI), R
#define LOAD_Z(i, R) VMOVUPD (64*i)(SI), R

// func multiplyAdd256(rounds int)
TEXT ·multiplyAdd256(SB), NOSPLIT, $0-8
	MOVQ rounds+0(FP), CX
	EACH_Y(ZERO)
	PCALIGN $64

round:
	EACH_Y(MULTIPLY_ADD)
	DECQ CX
	JNE  round
	VZEROUPPER
	RET

// func load256(rounds int, from *float64)
TEXT ·load256(SB), NOSPLIT, $0-16
	MOVQ rounds+0(FP), CX
	MOVQ from+8(FP), SI
	PCALIGN $64

round:
	EACH_Y(LOAD_Y)
	DECQ CX
	JNE  round
	VZEROUPPER
	RET

// func multiplyAdd512(rounds int)
TEXT ·multiplyAdd512(SB), NOSPLIT, $0-8
	MOVQ rounds+0(FP), CX
	EACH_Z(ZERO)
	PCALIGN $64

round:
	EACH_Z(MULTIPLY_ADD)
	DECQ CX
	JNE  round
	VZEROUPPER
	RET

// func load512(rounds int, from *float64)
TEXT ·load512(SB), NOSPLIT, $0-16
	MOVQ rounds+0(FP), CX
	MOVQ from+8(FP), SI
	PCALIGN $64

round:
	EACH_Z(LOAD_Z)
	DECQ CX
	JNE  round
	VZEROUPPER
	RET
