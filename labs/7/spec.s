; Marks lab 7: gpusim grade spec.s scale.s, or scale.cu
.grade  format=1 launches=fixed
.param  N = 32768

.in     X f32[N] = random
.out    Y f32[N]
.launch scale grid=4 block=128

.case   tiny N=1
.case   ragged N=5001
.case   large N=32768

.points 3 "The answer is right"
.expect Y[i] = 3 * X[i]
.points 4 "It reads 22 bytes a cycle" only=large
.require cycles <= div(4 * N, 22)
.points 3 "It reads 36 bytes a cycle" only=large
.require cycles <= div(4 * N, 36)
