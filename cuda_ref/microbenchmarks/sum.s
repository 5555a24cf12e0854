; One lane of every warp adds to the same floating-point number, from a block on every SM.
.param  SMS = 132
.param  ROUNDS = 10

.tmp    Sum f32[1]

.launch sum grid=SMS block=256

.kernel sum
        setp.ne.s32 p0, %laneid, 0
   @p0  exit
        mov.s32     r1, ROUNDS
round:
        red.add.f32 Sum[0], 1
        sub.s32     r1, r1, 1
        setp.gt.s32 p0, r1, 0
   @p0  bra         round
