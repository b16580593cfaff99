name: lossless
