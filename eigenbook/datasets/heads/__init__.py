"""Rendered heads at any yaw and under any light, with nothing to download."""

from .sets import LIGHTS, lighting_set, render_heads, sweep_set

__all__ = ["LIGHTS", "lighting_set", "render_heads", "sweep_set"]
