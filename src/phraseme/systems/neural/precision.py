"""Mixed precision for training."""

import torch


def cpu_has_bfloat16() -> bool:
    """With these instructions it is about four times as fast as float32; without, far slower."""
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def mixed_on_gpu() -> str:
    """accelerate's name for it. GPUs before Ampere only emulate bfloat16, and slowly."""
    return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"


def mixed_on_cpu(wanted: bool = True) -> torch.autocast:
    return torch.autocast("cpu", torch.bfloat16, enabled=wanted and cpu_has_bfloat16())
