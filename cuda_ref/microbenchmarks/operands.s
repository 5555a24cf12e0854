; How fast registers can be read. Each instruction wants six, none of which the one before it has
; read, and that is more than two banks can give in the time that its unit takes.
.param  ROUNDS = 100            ; of 48 instructions

.tmp    X f64[12][512]

.launch operands grid=1 block=512

.kernel operands
        ld.f64      r4, X[%threadIdx.x + 0 * 512]
        ld.f64      r6, X[%threadIdx.x + 1 * 512]
        ld.f64      r8, X[%threadIdx.x + 2 * 512]
        ld.f64      r10, X[%threadIdx.x + 3 * 512]
        ld.f64      r12, X[%threadIdx.x + 4 * 512]
        ld.f64      r14, X[%threadIdx.x + 5 * 512]
        ld.f64      r16, X[%threadIdx.x + 6 * 512]
        ld.f64      r18, X[%threadIdx.x + 7 * 512]
        ld.f64      r20, X[%threadIdx.x + 8 * 512]
        ld.f64      r22, X[%threadIdx.x + 9 * 512]
        ld.f64      r24, X[%threadIdx.x + 10 * 512]
        ld.f64      r26, X[%threadIdx.x + 11 * 512]
        mov.s32     r1, ROUNDS
round:
        sub.s32     r1, r1, 1
        setp.gt.s32 p0, r1, 0
.repeat k, 2
        fma.f64     r4, r14, r20, r4
        fma.f64     r6, r16, r22, r6
        fma.f64     r8, r18, r24, r8
        fma.f64     r10, r20, r26, r10
        fma.f64     r12, r22, r4, r12
        fma.f64     r14, r24, r6, r14
        fma.f64     r16, r26, r8, r16
        fma.f64     r18, r4, r10, r18
        fma.f64     r20, r6, r12, r20
        fma.f64     r22, r8, r14, r22
        fma.f64     r24, r10, r16, r24
        fma.f64     r26, r12, r18, r26
        fma.f64     r4, r14, r22, r4
        fma.f64     r6, r16, r24, r6
        fma.f64     r8, r18, r26, r8
        fma.f64     r10, r20, r4, r10
        fma.f64     r12, r22, r6, r12
        fma.f64     r14, r24, r8, r14
        fma.f64     r16, r26, r10, r16
        fma.f64     r18, r4, r12, r18
        fma.f64     r20, r6, r14, r20
        fma.f64     r22, r8, r16, r22
        fma.f64     r24, r10, r18, r24
        fma.f64     r26, r12, r20, r26
.end
   @p0  bra         round
        st.f64      X[%threadIdx.x + 0 * 512], r4
        st.f64      X[%threadIdx.x + 1 * 512], r6
        st.f64      X[%threadIdx.x + 2 * 512], r8
        st.f64      X[%threadIdx.x + 3 * 512], r10
        st.f64      X[%threadIdx.x + 4 * 512], r12
        st.f64      X[%threadIdx.x + 5 * 512], r14
        st.f64      X[%threadIdx.x + 6 * 512], r16
        st.f64      X[%threadIdx.x + 7 * 512], r18
        st.f64      X[%threadIdx.x + 8 * 512], r20
        st.f64      X[%threadIdx.x + 9 * 512], r22
        st.f64      X[%threadIdx.x + 10 * 512], r24
        st.f64      X[%threadIdx.x + 11 * 512], r26
