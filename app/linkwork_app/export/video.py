"""An H.264 video, written a frame at a time. This module alone needs PyAV."""

from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np

from linkwork.arrays import Floats
from linkwork.errors import LinkworkError
from linkwork.formats.disk import replacing
from linkwork_app.export.framing import Framing

BT_709 = 1  # the colours that players assume of a large picture


def write_mp4(framing: Framing, times: Floats, fps: int, path: Path) -> Iterator[int]:
    """Write a file, all or nothing, counting the frames. The picture's sides must be even."""
    with replacing(path) as draft:
        try:
            with av.open(str(draft), "w", "mp4", {"movflags": "+faststart"}) as video:
                stream = video.add_stream("h264", fps, {"crf": "18", "preset": "veryfast"})
                codec = stream.codec_context
                codec.width, codec.height = framing.size.width, framing.size.height
                codec.pix_fmt, codec.colorspace = "yuv420p", BT_709
                for count, time in enumerate(times, 1):
                    frame = av.VideoFrame.from_ndarray(np.asarray(framing.pixels(time)), "rgb24")
                    video.mux(
                        stream.encode(frame.reformat(format="yuv420p", dst_colorspace="ITU709"))
                    )
                    yield count
                video.mux(stream.encode(None))
        except av.FFmpegError as error:
            raise LinkworkError(f"the video could not be written: {error.strerror}.") from error
