"""Ties the aged materials to the scene's years, so that the slider is live and can be keyed."""
from typing import Any

from .age_nodes import SEED, YEARS

_SLIDER = "patina.years"


def _curves(owner: Any) -> list[Any]:
    action = owner.animation_data and owner.animation_data.action
    if not action:
        return []
    if not hasattr(action, "layers"):
        return list(action.fcurves)
    return [curve for layer in action.layers for strip in layer.strips for bag in strip.channelbags
            for curve in bag.fcurves]


def greatest_years(scene: Any) -> float:
    """That the slider has, or is keyed to."""
    keys = [key.co.y for curve in _curves(scene) if curve.data_path == _SLIDER for key in curve.keyframe_points]
    return float(max([scene.patina.years, *keys]))


def tie(target: Any, scene: Any) -> None:
    """An object that has years of its own keeps them."""
    if YEARS in target:
        return
    target[YEARS], target[SEED] = scene.patina.years, 0
    driver = target.driver_add(f'["{YEARS}"]').driver
    driver.type = "AVERAGE"
    source = driver.variables.new().targets[0]
    source.id_type = "SCENE"
    source.id, source.data_path = scene, _SLIDER


def untie(target: Any) -> None:
    if YEARS in target:
        target.driver_remove(f'["{YEARS}"]')
    for name in (YEARS, SEED):
        target.pop(name, None)
