"""TensorGCN, which labels a window's sections at night."""
