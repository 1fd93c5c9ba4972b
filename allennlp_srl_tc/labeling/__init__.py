"""The trainable labeler, its export, and the engines that need PyTorch."""
