; A first walk through constant memory, by a warp on every SM, 64 bytes at a step.
.param  SMS = 132
.param  ROUNDS = 100

.const  Table u32[ROUNDS * 16] = 16
.tmp    Sink u32[1]

.launch walk grid=SMS block=32

.kernel walk
round:
        ld.u32      r1, Table[r0]
        add.s32     r0, r0, r1
        setp.lt.s32 p0, r0, ROUNDS * 16
   @p0  bra         round
        st.u32      Sink[0], r0
