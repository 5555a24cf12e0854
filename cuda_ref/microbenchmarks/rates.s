; Rates of one SM that depend on what shares a path. KIND 0 reads constants at addresses that ptxas
; cannot know, 1 reads the same 16 bytes of shared memory in every lane, and 2 mixes conversions
; with approximate functions.
.param  KIND = 0
.param  ROUNDS = 100            ; of 8 loads, or of 4 pairs

.const  Table u32[8] = 0
.tmp    Zeros u32[1024]

.launch rates grid=1 block=1024

.kernel rates
.shared words u32[4]
        ld.u32      r0, Zeros[%threadIdx.x]
.repeat on, KIND == 1
        and.b32     r1, %threadIdx.x, 3
        st.u32      words[r1], r0
        bar.sync
.end
        cvt.f32.u32 r2, r0
        mov.f32     r3, r2
        mov.s32     r1, ROUNDS
round:
        sub.s32     r1, r1, 1
        setp.gt.s32 p0, r1, 0
.repeat k, 8 * (KIND == 0)
        ld.u32      r0, Table[r0]
.end
.repeat k, 8 * (KIND == 1)
        ld.v4.u32   r4, words[r0]
        mad.s32     r0, r4, r5, r6
        add.s32     r0, r0, r7
.end
.repeat k, 4 * (KIND == 2)
        rsqrt.ftz.f32 r2, r2
        cvt.s32.f32 r3, r3
.end
   @p0  bra         round
        add.s32     r0, r0, r2
        add.s32     r0, r0, r3
        setp.eq.s32 p0, r0, 1   ; never, but ptxas must keep the work
   @p0  st.u32      Zeros[0], r0
