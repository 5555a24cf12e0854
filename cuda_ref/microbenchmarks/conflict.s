; The latency of a shared load whose 32 lanes all want one bank. Each result is the next index.
.param  ROUNDS = 100            ; of 8 loads

.in     Place u32[32] = 32 * i
.tmp    Sink u32[32]

.launch conflict grid=1 block=32

.kernel conflict
.shared next u32[32 * 32]
        ld.u32      r0, Place[%threadIdx.x]
        st.u32      next[r0], r0
        bar.sync
        mov.s32     r1, ROUNDS
round:
        sub.s32     r1, r1, 1
        setp.gt.s32 p0, r1, 0
.repeat k, 8
        ld.volatile.u32 r0, next[r0]
.end
   @p0  bra         round
        st.u32      Sink[%threadIdx.x], r0
