"""Read what the data view has drawn, and send it the gestures that a browser would."""

import numpy as np


def spots(*marks):
    xy = np.vstack([np.column_stack([mark.x.ravel(), mark.y.ravel()]) for mark in marks])
    return xy[np.isfinite(xy).all(axis=1)]


def shapes(mark, curves=slice(None)):
    """The separate runs of vertices in a line mark."""
    if not mark.x.size:
        return []
    runs = []
    for x, y in zip(np.atleast_2d(mark.x)[curves], np.atleast_2d(mark.y)[curves], strict=True):
        runs += np.split(np.column_stack([x, y]), np.flatnonzero(np.isnan(x)))
    runs = [run[~np.isnan(run[:, 0])].astype(float) for run in runs]
    return [run for run in runs if len(run) and np.ptp(run, axis=0).any()]


def centre(shape):
    return (shape.min(axis=0) + shape.max(axis=0)) / 2


def target_at(panel, place):
    """What the browser would report for the target at this place, as it is on screen now."""
    targets = np.frombuffer(panel.gestures.surface.targets).reshape(-1, 5)
    at = int(np.hypot(*(targets[:, :2] - place).T).argmin())
    return [at, targets[at, 4]]


def row_target(panel, row):
    return target_at(panel, panel.canvas.places[row])


def hover(panel, target):
    """Returns the tooltip's HTML."""
    panel.gestures.surface.receive({"event": "hover", "target": target})
    return "".join(panel.gestures.surface.tip[1:])


def click(panel, target=None, place=(0.0, 0.0)):
    panel.gestures.surface.receive({"event": "click", "target": target, "place": place})


def drag(panel, target, *places):
    receive = panel.gestures.surface.receive
    receive({"event": "grab", "target": target})
    for event, place in [*(("drag", place) for place in places), ("drop", places[-1])]:
        receive({"event": event, "place": place, "shift": (0, 0)})
