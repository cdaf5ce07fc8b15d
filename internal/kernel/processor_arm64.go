package kernel

const flushBits = 1 << 24 // FPCR.FZ
