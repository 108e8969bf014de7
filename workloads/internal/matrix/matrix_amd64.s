#include "textflag.h"

// func scatterAVX(sums, rows *float64, width, columns int, index *int64, count int)
TEXT ·scatterAVX(SB), NOSPLIT, $0-48
	MOVQ sums+0(FP), DI
	MOVQ rows+8(FP), SI
	MOVQ width+16(FP), R8
	MOVQ columns+24(FP), R9
	MOVQ index+32(FP), R10
	MOVQ count+40(FP), R11

row:
	MOVQ  (R10), AX
	IMULQ R8, AX
	LEAQ  (DI)(AX*8), AX
	XORQ  CX, CX

column:
	VMOVUPD (AX)(CX*8), Y0
	VADDPD  (SI)(CX*8), Y0, Y0
	VMOVUPD Y0, (AX)(CX*8)
	ADDQ    $4, CX
	CMPQ    CX, R9
	JLT     column

	LEAQ (SI)(R8*8), SI
	ADDQ $8, R10
	DECQ R11
	JNZ  row
	VZEROUPPER
	RET

// func gatherAVX(sum, rows *float64, width, columns int, index *uint32, scale *float64, count int)
TEXT ·gatherAVX(SB), NOSPLIT, $0-56
	MOVQ sum+0(FP), DI
	MOVQ rows+8(FP), SI
	MOVQ width+16(FP), R8
	MOVQ columns+24(FP), R9
	MOVQ index+32(FP), R10
	MOVQ scale+40(FP), R12
	MOVQ count+48(FP), R11

row:
	MOVL         (R10), AX
	IMULQ        R8, AX
	LEAQ         (SI)(AX*8), AX
	VBROADCASTSD (R12), Y1
	XORQ         CX, CX

column:
	VMULPD  (AX)(CX*8), Y1, Y0
	VADDPD  (DI)(CX*8), Y0, Y0
	VMOVUPD Y0, (DI)(CX*8)
	ADDQ    $4, CX
	CMPQ    CX, R9
	JLT     column

	ADDQ $4, R10
	ADDQ $8, R12
	DECQ R11
	JNZ  row
	VZEROUPPER
	RET
