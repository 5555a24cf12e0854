; Each thread copies a record of five words, within L2. Every store touches all of its warp's lines
; and fills none, so the speed shows how many of them travel together.
.param  L2_KIB = 4096
.param  BLOCKS = ceil(L2_KIB / 8 / 5)
.param  ROUNDS = 1

.tmp    From u32[BLOCKS * 256][5]
.tmp    To u32[BLOCKS * 256][5]

.launch records grid=(BLOCKS, ROUNDS) block=256

.kernel records
        mad.s32     r0, %blockIdx.x, 256, %threadIdx.x
        mul.s32     r0, r0, 5
        ld.u32      r1, From[r0]
        ld.u32      r2, From[r0 + 1]
        ld.u32      r3, From[r0 + 2]
        ld.u32      r4, From[r0 + 3]
        ld.u32      r5, From[r0 + 4]
        st.u32      To[r0], r1
        st.u32      To[r0 + 1], r2
        st.u32      To[r0 + 2], r3
        st.u32      To[r0 + 3], r4
        st.u32      To[r0 + 4], r5
