//go:build !purego

#include "textflag.h"

// Both loops need a length that is a multiple of 32 and not 0.

// ADD4 widens the four words at offset and adds them to the lanes of total.
#define ADD4(offset, wide, total) \
	VPMOVSXDQ offset(SI), wide; \
	VPADDQ    wide, total, total

// func sumAVX2(words []int32, lanes *[4]int64)
TEXT ·sumAVX2(SB), NOSPLIT, $0-32
	MOVQ  words_base+0(FP), SI
	MOVQ  words_len+8(FP), CX
	MOVQ  lanes+24(FP), DI
	VPXOR Y0, Y0, Y0
	VPXOR Y1, Y1, Y1
	VPXOR Y2, Y2, Y2
	VPXOR Y3, Y3, Y3

loop:
	ADD4(0, Y4, Y0)
	ADD4(16, Y5, Y1)
	ADD4(32, Y6, Y2)
	ADD4(48, Y7, Y3)
	ADD4(64, Y4, Y0)
	ADD4(80, Y5, Y1)
	ADD4(96, Y6, Y2)
	ADD4(112, Y7, Y3)
	ADDQ $128, SI
	SUBQ $32, CX
	JNZ  loop

	VPADDQ  Y1, Y0, Y0
	VPADDQ  Y3, Y2, Y2
	VPADDQ  Y2, Y0, Y0
	VMOVDQU Y0, (DI)
	VZEROUPPER
	RET

// func readAVX2(words []int32, lanes *[8]int32)
TEXT ·readAVX2(SB), NOSPLIT, $0-32
	MOVQ  words_base+0(FP), SI
	MOVQ  words_len+8(FP), CX
	MOVQ  lanes+24(FP), DI
	VPXOR Y0, Y0, Y0
	VPXOR Y1, Y1, Y1
	VPXOR Y2, Y2, Y2
	VPXOR Y3, Y3, Y3

loop:
	VPXOR (SI), Y0, Y0
	VPXOR 32(SI), Y1, Y1
	VPXOR 64(SI), Y2, Y2
	VPXOR 96(SI), Y3, Y3
	ADDQ  $128, SI
	SUBQ  $32, CX
	JNZ   loop

	VPXOR   Y1, Y0, Y0
	VPXOR   Y3, Y2, Y2
	VPXOR   Y2, Y0, Y0
	VMOVDQU Y0, (DI)
	VZEROUPPER
	RET
