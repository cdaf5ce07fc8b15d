channels: [conda-forge]
dependencies:
  - python=3.12
  - jax
  - jaxlib=*=cpu*
  - optax
  - pytorch-cpu
  - libblas=*=*mkl
  - polars
  - pyarrow
  - onnx
  - onnxruntime
