package kernel

const flushBits = 1<<15 | 1<<6 // MXCSR's flush-to-zero and denormals-are-zero
