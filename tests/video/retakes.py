"""Run by the Python that has the extra: writes the real clips again, as phones and mishaps would leave them."""

import sys
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

# The corners of a synthetic checkerboard of 6 x 5 squares, where it is drawn on the table of ms_gpt4v_sample.
BOARD = np.float32([(560, 392), (800, 392), (840, 470), (540, 470)])


def frames_of(path):
    with av.open(str(path)) as file:
        return [frame.to_ndarray(format="bgr24") for frame in file.decode(video=0)]


def write(path, frames, numbers=None, rotation=0, fast=True):
    with av.open(str(path), "w", options={"movflags": "faststart"} if fast else {}) as file:
        stream = file.add_stream("h264", 30, {"crf": "16", "preset": "veryfast"})
        (stream.height, stream.width), stream.pix_fmt = frames[0].shape[:2], "yuv420p"
        stream.set_display_rotation(rotation)
        for number in numbers or range(len(frames)):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(frames[number]), "bgr24")
            frame.pts, frame.time_base = number, Fraction(1, 30)
            file.mux(stream.encode(frame))
        file.mux(stream.encode())


def blanked(frame, rows):
    frame = frame.copy()
    frame[rows] = 200
    return frame


def with_board(frame):
    squares = np.pad(255 * (np.indices((5, 6)).sum(axis=0) % 2), 1, constant_values=255).astype(np.uint8)
    board = np.dstack([squares.repeat(40, 0).repeat(40, 1)] * 3)
    matrix = cv2.getPerspectiveTransform(np.float32([(40, 40), (280, 40), (280, 240), (40, 240)]) - 0.5, BOARD)
    return cv2.warpPerspective(board, matrix, frame.shape[1::-1], frame.copy(), borderMode=cv2.BORDER_TRANSPARENT)


def main(data, out):
    tin, cups = frames_of(data / "ms_gpt4v_sample.mp4"), frames_of(data / "sam2_02_cups.mp4")
    (folder := out / "videos").mkdir()
    uneven = [n for n in range(len(tin)) if n > 90 or n % 6 == 0 or (n > 40 and n % 2 == 0)]
    write(folder / "phone.mov", [np.rot90(frame) for frame in tin], uneven, rotation=-90)
    write(folder / "no hand.mp4", [blanked(cups[158], slice(296))] * 24)
    write(folder / "no things.mp4", [blanked(frame, slice(290, None)) for frame in tin[:42]])
    write(folder / "blank.mp4", [np.full((120, 160, 3), 128, np.uint8)] * 24)
    for name, fast in (("cut.mp4", True), ("cut before its index.mp4", False)):
        write(folder / name, tin[:70], fast=fast)
        (folder / name).write_bytes((data := (folder / name).read_bytes())[: len(data) // 2])
    write(out / "board.mp4", [with_board(frame) for frame in tin[:18]])
    for state, frames in (("full", [frame[::-1] for frame in cups[36:38]]), ("empty", cups[160:162])):
        (own := out / "states" / "cup" / state).mkdir(parents=True)
        for number, frame in enumerate(frames):
            cv2.imwrite(str(own / f"{number}.jpg"), frame)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
