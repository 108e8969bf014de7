#include "textflag.h"

// TRANSPOSE copies two coordinates of the four points at rows into two columns.
// R8 is the size of a row and R9 three times that.
#define TRANSPOSE(rows, first, second) \
	VMOVUPD     (rows), X0 \
	VMOVUPD     (rows)(R8*1), X1 \
	VINSERTF128 $1, (rows)(R8*2), Y0, Y0 \
	VINSERTF128 $1, (rows)(R9*1), Y1, Y1 \
	VUNPCKLPD   Y1, Y0, Y2 \
	VUNPCKHPD   Y1, Y0, Y3 \
	VMOVUPD     Y2, first \
	VMOVUPD     Y3, second

// START sets one centre's scores for the eight points to its squared norm.
#define START(offset, low, high) \
	VBROADCASTSD offset(BX), low \
	VMOVAPD      low, high

// STEP adds one dimension, held in Y11 and Y12, to one centre's scores.
#define STEP(offset, low, high) \
	VBROADCASTSD offset(BX), Y10 \
	VFMADD231PD  Y10, Y11, low \
	VFMADD231PD  Y10, Y12, high

// KEEP folds centre DX into the best scores (Y13, Y14) and indexes (Y11, Y12).
#define KEEP(low, high) \
	VMOVQ        DX, X10 \
	VPBROADCASTQ X10, Y10 \
	VCMPPD       $0x11, Y13, low, Y15 \
	VMINPD       Y13, low, Y13 \
	VBLENDVPD    Y15, Y10, Y11, Y11 \
	VCMPPD       $0x11, Y14, high, Y15 \
	VMINPD       Y14, high, Y14 \
	VBLENDVPD    Y15, Y10, Y12, Y12 \
	INCQ         DX

// func findAVX2(points *float64, tiles, dims int, table *float64, centres int, columns *float64, index *int64, score *float64)
TEXT ·findAVX2(SB), NOSPLIT, $0-64
	MOVQ points+0(FP), SI
	MOVQ tiles+8(FP), R10
	MOVQ dims+16(FP), R8
	MOVQ columns+40(FP), R11
	MOVQ index+48(FP), R12
	MOVQ score+56(FP), R13
	SHLQ $3, R8
	LEAQ (R8)(R8*2), R9

tile:
	XORQ CX, CX // offset of a pair of coordinates in a row

pair:
	LEAQ       (SI)(CX*1), AX
	LEAQ       (AX)(R8*4), BX
	LEAQ       (R11)(CX*8), DI
	TRANSPOSE(AX, 0(DI), 64(DI))
	TRANSPOSE(BX, 32(DI), 96(DI))
	ADDQ       $16, CX
	LEAQ       -8(R8), AX
	CMPQ       CX, AX
	JLT        pair
	JGT        search
	SUBQ       $8, CX // An odd last coordinate pairs with the one before it.
	JMP        pair

search:
	MOVQ         $0x7ff0000000000000, AX // +Inf
	VMOVQ        AX, X13
	VPBROADCASTQ X13, Y13
	VMOVAPD      Y13, Y14
	VPXOR        Y0, Y0, Y0
	VMOVDQU      Y0, 0(R12)
	VMOVDQU      Y0, 32(R12)
	MOVQ         table+24(FP), BX
	XORQ         DX, DX
	LEAQ         (R11)(R8*8), CX         // end of the columns
	LEAQ         (SI)(R8*8), SI          // the next tile

group:
	START(0, Y0, Y1)
	START(8, Y2, Y3)
	START(16, Y4, Y5)
	START(24, Y6, Y7)
	START(32, Y8, Y9)
	ADDQ $40, BX
	MOVQ R11, DI
	MOVQ SI, AX

dimension:
	PREFETCHT0 (AX) // The next tile has a cache line for each dimension.
	VMOVUPD    0(DI), Y11
	VMOVUPD    32(DI), Y12
	STEP(0, Y0, Y1)
	STEP(8, Y2, Y3)
	STEP(16, Y4, Y5)
	STEP(24, Y6, Y7)
	STEP(32, Y8, Y9)
	ADDQ       $40, BX
	ADDQ       $64, AX
	ADDQ       $64, DI
	CMPQ       DI, CX
	JCS        dimension

	VMOVDQU 0(R12), Y11
	VMOVDQU 32(R12), Y12
	KEEP(Y0, Y1)
	KEEP(Y2, Y3)
	KEEP(Y4, Y5)
	KEEP(Y6, Y7)
	KEEP(Y8, Y9)
	VMOVDQU Y11, 0(R12)
	VMOVDQU Y12, 32(R12)
	CMPQ    DX, centres+32(FP)
	JLT     group

	VMOVUPD Y13, 0(R13)
	VMOVUPD Y14, 32(R13)
	ADDQ    $64, R12
	ADDQ    $64, R13
	DECQ    R10
	JNZ     tile
	VZEROUPPER
	RET
