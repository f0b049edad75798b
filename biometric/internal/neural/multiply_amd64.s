#include "textflag.h"

// ROW adds one value of a row, times the 16 weights in Y8 and Y9, to that row's sums.
#define ROW(value, low, high) \
	VBROADCASTSS value, Y10;   \
	VFMADD231PS  Y8, Y10, low; \
	VFMADD231PS  Y9, Y10, high

// func multiplyAVX2(block *[64]float32, rows, panel *float32, depth int)
TEXT ·multiplyAVX2(SB), NOSPLIT, $0-32
	MOVQ block+0(FP), DI
	MOVQ rows+8(FP), SI
	MOVQ panel+16(FP), BX
	MOVQ depth+24(FP), CX
	LEAQ (SI)(CX*4), R8
	LEAQ (R8)(CX*4), R9
	LEAQ (R9)(CX*4), R10
	XORQ AX, AX
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1
	VXORPS Y2, Y2, Y2
	VXORPS Y3, Y3, Y3
	VXORPS Y4, Y4, Y4
	VXORPS Y5, Y5, Y5
	VXORPS Y6, Y6, Y6
	VXORPS Y7, Y7, Y7

next:
	VMOVUPS (BX), Y8
	VMOVUPS 32(BX), Y9
	ROW((SI)(AX*4), Y0, Y1)
	ROW((R8)(AX*4), Y2, Y3)
	ROW((R9)(AX*4), Y4, Y5)
	ROW((R10)(AX*4), Y6, Y7)
	ADDQ $64, BX
	INCQ AX
	CMPQ AX, CX
	JLT  next

	VMOVUPS Y0, (DI)
	VMOVUPS Y1, 32(DI)
	VMOVUPS Y2, 64(DI)
	VMOVUPS Y3, 96(DI)
	VMOVUPS Y4, 128(DI)
	VMOVUPS Y5, 160(DI)
	VMOVUPS Y6, 192(DI)
	VMOVUPS Y7, 224(DI)
	VZEROUPPER
	RET
