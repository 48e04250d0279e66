"""Running a saved link model: in ONNX Runtime on a CPU, or in PyTorch on a GPU."""
