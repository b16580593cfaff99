"""What runs a model: ONNX Runtime, torch, fairseq's beam search or transformers."""
