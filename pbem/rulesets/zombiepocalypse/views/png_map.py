"""Rendering a map as a PNG image.

The image is twice the width of a phone screen, and opaque, so that it is legible in light and dark themes.
"""

from functools import lru_cache
from io import BytesIO
from math import sqrt
from string import ascii_uppercase

from PIL import Image, ImageColor, ImageDraw, ImageFont

from pbem.rulesets.zombiepocalypse.models import Hex
from pbem.rulesets.zombiepocalypse.views.map_snapshot import HexOccupants, MapSnapshot

# Lengths are in pixels.
IMAGE_WIDTH = 750
MARGIN = 36
LEGEND_HEIGHT = 48
MAX_HEX_RADIUS = 46
MIN_LABELLED_HEX_RADIUS = 27  # a smaller hex cannot fit its coordinate label
# For one, two and three creatures in a hex: the markers' radius and their offsets, in hex radii.
MARKER_LAYOUTS = (
    (0.84, [(0.0, 0.0)]),
    (0.52, [(-0.47, 0.0), (0.47, 0.0)]),
    (0.48, [(0.0, -0.44), (-0.45, 0.32), (0.45, 0.32)]),
)

BACKGROUND_COLOR = "#e9e4d8"
FLOOR_COLOR = "#fbf9f3"
HIDDEN_COLOR = "#b4b2ad"
WALL_COLOR = "#33312e"
GRID_COLOR = "#958f82"
TEXT_COLOR = "#1f1d1a"
HEX_LABEL_COLOR = "#6b665c"
MARKER_LABEL_COLOR = "#ffffff"
SURVIVOR_COLOR = "#1257b8"
ZOMBIE_COLOR = "#b3261e"
LOOT_COLOR = "#f2b600"

_SOLID_COLORS = (
    BACKGROUND_COLOR,
    FLOOR_COLOR,
    HIDDEN_COLOR,
    WALL_COLOR,
    GRID_COLOR,
    TEXT_COLOR,
    HEX_LABEL_COLOR,
    MARKER_LABEL_COLOR,
    SURVIVOR_COLOR,
    ZOMBIE_COLOR,
    LOOT_COLOR,
)
_TEXT_COLOR_PAIRS = (  # (foreground, background)
    (TEXT_COLOR, BACKGROUND_COLOR),
    (HEX_LABEL_COLOR, FLOOR_COLOR),
    (TEXT_COLOR, HIDDEN_COLOR),
    (MARKER_LABEL_COLOR, SURVIVOR_COLOR),
    (MARKER_LABEL_COLOR, ZOMBIE_COLOR),
)
# A closed outline, in units of the radius and of half the height.
_HEXAGON_VERTICES = ((-1, 0), (-0.5, -1), (0.5, -1), (1, 0), (0.5, 1), (-0.5, 1), (-1, 0))

Point = tuple[float, float]

_load_font = lru_cache(maxsize=32)(ImageFont.load_default)


@lru_cache(maxsize=8)
def render_png_map(snapshot: MapSnapshot) -> bytes:
    canvas = _MapCanvas(snapshot)
    canvas.draw_terrain()
    canvas.draw_axis_labels()
    for occupants in snapshot.occupants:
        canvas.draw_occupants(occupants)
    canvas.draw_legend()
    buffer = BytesIO()
    canvas.image.quantize(palette=_build_palette(), dither=Image.Dither.NONE).save(buffer, "PNG")
    return buffer.getvalue()


@lru_cache(maxsize=1)
def _build_palette() -> Image.Image:
    """Return a palette of the solid colors, and three blends of each text color pair for antialiasing."""
    channels = [channel for color in _SOLID_COLORS for channel in ImageColor.getrgb(color)]
    for color_pair in _TEXT_COLOR_PAIRS:
        channel_pairs = list(zip(*map(ImageColor.getrgb, color_pair), strict=True))
        for weight in (1, 2, 3):
            channels += [
                (foreground * weight + background * (4 - weight)) // 4
                for foreground, background in channel_pairs
            ]
    palette = Image.new("P", (1, 1))
    palette.putpalette(channels)
    return palette


@lru_cache(maxsize=4096)  # the labels of the largest map, which recur in every round
def _render_text_mask(text: str, font_size: int, anchor: str) -> tuple[Image.Image, int, int]:
    """Return the alpha mask of `text`, and the offset of its top left corner from the anchor point."""
    font = _load_font(font_size)
    left, top, right, bottom = map(round, font.getbbox(text, anchor=anchor))
    mask = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), text, 255, font, anchor)
    return mask, left, top


@lru_cache(maxsize=16)
def _render_marker_mask(radius: float, is_circle: bool) -> Image.Image:
    side = 2 * round(radius if is_circle else radius * 0.86)
    mask = Image.new("L", (side + 1, side + 1))
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, side, side), side / 2 if is_circle else radius / 5, 255)
    return mask


class _MapCanvas:
    def __init__(self, snapshot: MapSnapshot) -> None:
        self._snapshot = snapshot
        width_in_radii = 1.5 * len(snapshot.columns) + 0.5
        self._hex_radius = min((IMAGE_WIDTH - 2 * MARGIN) / width_in_radii, MAX_HEX_RADIUS)
        self._hex_height = self._hex_radius * sqrt(3)
        self._grid_left = (IMAGE_WIDTH - width_in_radii * self._hex_radius) / 2
        self._grid_bottom = MARGIN + self._hex_height * (len(snapshot.rows) + 0.5)
        image_height = round(self._grid_bottom + MARGIN + LEGEND_HEIGHT)
        self.image = Image.new("RGB", (IMAGE_WIDTH, image_height), BACKGROUND_COLOR)
        self._image_draw = ImageDraw.Draw(self.image)

    def draw_terrain(self) -> None:
        occupied_hexes = {occupants.hex for occupants in self._snapshot.occupants}
        for column in self._snapshot.columns:
            for row in self._snapshot.rows:
                position = Hex(column, row)
                self._draw_cell(position, is_occupied=position in occupied_hexes)

    def draw_axis_labels(self) -> None:
        columns = self._snapshot.columns
        font_size = min(self._hex_radius * 1.35, 26)
        for column in columns:
            x, _ = self._get_center(Hex(column, 0))
            for y in (MARGIN / 2, self._grid_bottom + MARGIN / 2):
                self._draw_text((x, y), ascii_uppercase[column], font_size, TEXT_COLOR)
        left_x = self._grid_left - MARGIN / 2
        right_x = IMAGE_WIDTH - self._grid_left + MARGIN / 2
        for row in self._snapshot.rows:
            for x, column in ((left_x, columns[0]), (right_x, columns[-1])):
                _, y = self._get_center(Hex(column, row))
                self._draw_text((x, y), str(row + 1), font_size, TEXT_COLOR)

    def draw_occupants(self, occupants: HexOccupants) -> None:
        """Draw a labelled marker for each creature in a hex."""
        x, y = self._get_center(occupants.hex)
        markers = [(label, SURVIVOR_COLOR) for label in occupants.survivor_labels]
        markers += [(label, ZOMBIE_COLOR) for label in occupants.zombie_labels]
        relative_radius, offsets = MARKER_LAYOUTS[min(len(markers), len(MARKER_LAYOUTS)) - 1]
        radius = self._hex_radius * relative_radius
        for (label, color), (x_offset, y_offset) in zip(markers, offsets, strict=False):
            center = (x + x_offset * self._hex_radius, y + y_offset * self._hex_radius)
            if label.isdigit() and len(label) <= 2 and radius >= MIN_LABELLED_HEX_RADIUS * 0.8:
                label = f"Z{label}"
            self._draw_marker(center, radius, color)
            self._draw_text(center, label, radius * min(1.4, 2.5 / len(label)), MARKER_LABEL_COLOR)

    def draw_legend(self) -> None:
        y = self._grid_bottom + MARGIN + LEGEND_HEIGHT / 2 - 4
        self._draw_marker((44, y), 14, SURVIVOR_COLOR)
        self._draw_marker((200, y), 14, ZOMBIE_COLOR)
        self._draw_loot_icon((348, y), 14)
        self._draw_hexagon((456, y), 15, WALL_COLOR)
        self._draw_hexagon((566, y), 15, HIDDEN_COLOR)
        captions = ((44, "survivor"), (200, "zombie"), (348, "loot"), (456, "wall"), (566, "out of sight"))
        for x, caption in captions:
            self._draw_text((x + 22, y), caption, 24, TEXT_COLOR, anchor="lm")

    def _get_center(self, position: Hex) -> Point:
        column_index = position.column - self._snapshot.columns.start
        row_index = position.row - self._snapshot.rows.start
        x = self._grid_left + self._hex_radius * (1 + 1.5 * column_index)
        y = MARGIN + self._hex_height * (row_index + 0.5 + position.column % 2 / 2)
        return x, y

    def _get_terrain_color(self, position: Hex) -> str:
        if position in self._snapshot.walls:
            return WALL_COLOR
        return FLOOR_COLOR if position in self._snapshot.visible_hexes else HIDDEN_COLOR

    def _draw_cell(self, position: Hex, is_occupied: bool) -> None:
        center = self._get_center(position)
        radius = self._hex_radius
        color = self._get_terrain_color(position)
        has_loot = position in self._snapshot.loot_hexes
        self._draw_hexagon(center, radius, color)
        if has_loot and is_occupied:
            self._draw_hexagon(center, radius, LOOT_COLOR)
        elif has_loot:
            self._draw_loot_icon(center, radius * 0.55)
        elif radius >= MIN_LABELLED_HEX_RADIUS and color != WALL_COLOR and not is_occupied:
            self._draw_text(center, str(position), min(radius * 0.62, 22), HEX_LABEL_COLOR)

    def _draw_text(self, point: Point, text: str, font_size: float, color: str, anchor: str = "mm") -> None:
        mask, left, top = _render_text_mask(text, round(font_size), anchor)
        self._image_draw.bitmap((round(point[0]) + left, round(point[1]) + top), mask, color)

    def _draw_hexagon(self, center: Point, radius: float, color: str) -> None:
        x, y = center
        half_height = radius * sqrt(3) / 2
        points = [(x + unit_x * radius, y + unit_y * half_height) for unit_x, unit_y in _HEXAGON_VERTICES]
        self._image_draw.polygon(points, color, GRID_COLOR)
        if radius >= MIN_LABELLED_HEX_RADIUS:
            self._image_draw.line(points, GRID_COLOR, 2)

    def _draw_marker(self, center: Point, radius: float, color: str) -> None:
        """Draw a circle for survivors or a square for zombies, so that they differ in more than color."""
        mask = _render_marker_mask(radius, is_circle=color == SURVIVOR_COLOR)
        offset = mask.width // 2
        self._image_draw.bitmap((round(center[0]) - offset, round(center[1]) - offset), mask, color)

    def _draw_loot_icon(self, center: Point, radius: float) -> None:
        x, y = center
        points = [(x - radius, y), (x, y - radius), (x + radius, y), (x, y + radius)]
        self._image_draw.polygon(points, LOOT_COLOR, TEXT_COLOR)
