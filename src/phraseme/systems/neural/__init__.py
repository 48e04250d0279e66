"""The systems that need PyTorch. They share one training loop and one word encoder."""
