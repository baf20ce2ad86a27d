import type { Language } from "../../strings/catalogue.ts";
import type { PaneViewModel } from "../common/view-model.ts";
import { renderPartitionSvg } from "./svg.tsx";

/** The pixel ratio of a PNG, which keeps it sharp on a high-density screen. */
const PNG_SCALE = 2;

/** Renders the Partitions pane as an image file. The "png" format requires a browser. */
export async function renderPartitionImage(
  viewModel: PaneViewModel,
  format: "png" | "svg",
  language: Language,
): Promise<Blob> {
  const { svg, width, height } = renderPartitionSvg(viewModel, language);
  if (format === "svg") return new Blob([svg], { type: "image/svg+xml" });
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(width * PNG_SCALE, height * PNG_SCALE);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
