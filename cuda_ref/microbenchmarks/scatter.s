; Reads one word of every line of ROUNDS times L2's size, in an order that leaps about, so that DRAM
; must open a row for each.
.param  L2_KIB = 4096
.param  ROUNDS = 1
.param  LINES = ceil(ROUNDS * L2_KIB / 32) * 256

.tmp    Data u32[LINES][32]

.launch scatter grid=(LINES / 256) block=256

.kernel scatter
        mad.s32     r0, %blockIdx.x, 256, %threadIdx.x
        mul.u32     r0, r0, 1021        ; a prime, so that no line comes twice
        rem.u32     r0, r0, LINES
        mul.s32     r0, r0, 32
        ld.u32      r1, Data[r0]
        setp.ne.u32 p0, r1, 0           ; never, but ptxas must keep the load
   @p0  st.u32      Data[0], r1
