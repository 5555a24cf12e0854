; The second barrier of a tiled loop is missing, so the next tile replaces one that is still in use.
.in A s32[2][64] = 64*i + j
.out C s32[64]
.launch k grid=1 block=64
.expect C[i] = A[0][63 - i] + A[1][63 - i]
.kernel k
.shared tile s32[64]
        mov.s32 r0, %threadIdx.x
        sub.s32 r2, 63, r0
        mov.s32 r3, 0
.repeat t, 2
        ld.s32 r1, A[r0 + 64*t]
        st.s32 tile[r0], r1             ;! race: the barrier at line 14 orders them only within one trip of the loop, so put another bar.sync after line 15
        bar.sync
        ld.s32 r1, tile[r2]
        add.s32 r3, r3, r1
;+      bar.sync
.end
        st.s32 C[r0], r3
