/* The rules of each dialect. The first that fits a graph is used, and the last fits any.
 *
 * SPDX-License-Identifier: MIT
 */

#include "formats/graphs/lks-dialect.h"

#define ADDRESSES                                                                                  \
  {                                                                                                \
    "0x", "0x[0-9a-fA-F]{6,}", "0x"                                                                \
  }

const LksDialect lks_dialects[] = {
  {
    .name = "rocRoller",
    .id_pattern = "^(coord|cntrl)?\\d+$",
    .text_pattern = "\\(\\d+\\)$",
    .noise = {
      { "Tensor_", "Tensor_\\d+_", "Tensor_" },
    },
    .has_diff_colors = TRUE,
.restructure = lks_rocroller_restructure,
  },
  {
    .name = "CUDA or HIP",
    .id_pattern = "^graph_\\d+_node_\\d+$",
    .noise = {
      ADDRESSES,
      { "ID", "^ID\\n\\d+( \\(topoId: \\d+\\))?\\n", "" },
      { NULL, "\\A\\d+( \\(topoId: \\d+\\))?\\n", "" },
      { "topoId", "\\d+ \\(topoId: \\d+\\)", "" },
      { "graph_", "graph_\\d+", "graph" },
      { "_GLOBAL__N__", "\\d*_GLOBAL__N__[0-9a-f]+(_\\d+_\\w+?_cu_[0-9a-f]{8}(_\\d{4,7}(?=\\d\\d?[a-zA-Z]))?)?", "_GLOBAL__N__" },
    },
    .kind_pattern = "\\A(?:KERNEL\\n)?([^<\\n(]+)",
    .edge_labels_are_noise = TRUE,
  },
  {
    .name = "XLA",
    .id_pattern = "^\\d{7,}$",
    .text_pattern = "\\b([a-z]+\\d+\\w*|pred|token)\\[",
    .noise = {
      { ".", "(?<=[A-Za-z_])(\\.\\d+)+\\b", "" },
      { "channel_id", "channel_id=\\d+", "channel_id" },
    },
  },
  {
    .name = "torch.fx",
    .text_pattern = "op_code=",
    .noise = {
      { "name=", "^name=.*\\n", "" },
      { "num_users", "^num_users=\\d+\\n?", "" },
      { "%", "%([a-z_]+?)(_?\\d+)*\\b", "%\\1" },
      { "buf", "\\bbuf\\d+", "buf" },
      ADDRESSES,
    },
    .kind_pattern = "(?:^target=|op_code=call_module\\n|op_code=(?=get_))(.*)",
  },
  {
    .name = "MLIR",
    .id_pattern = "^v\\d+$",
    .text_pattern = "\\A\\z| : \\(",
    .kind_pattern = "\\A([\\w.]+)",
    .blank_nodes_stand_for_clusters = TRUE,
  },
  {
    .name = "LLVM",
    .id_pattern = "^Node0x[0-9a-f]+$",
    .noise = {
      { "\n...", "\\n\\.\\.\\. ?", "" },
      { NULL, "([%!#])\\d+\\b", "\\1" },
      { NULL, "\\A\\d+:", "%:" },
      { " ", " ", "" },
    },
    .kind_pattern = "\\A([^:\\d]*)",
  },
  {
    .name = "GCC",
    .id_pattern = "^fn_\\d+_basic_block_\\d+$",
    .noise = {
      { "COUNT:", "COUNT:\\d+", "" },
      { "<bb ", "<bb \\d+>", "<bb>" },
      { "[", " ?\\[(INV|[\\d.]+%|count: \\d+|local count: \\d+)\\]", "" },
      { "_", "(\\.\\d+)?_\\d+\\b", "_" },
      { "PHI", "\\(\\d+\\)(?=[,>])", "" },
      { "D.", "\\bD\\.\\d+", "D" },
    },
    .edge_labels_are_noise = TRUE,
    .edge_colors_matter = TRUE,
  },
  {
    .name = "ggml",
    .id_pattern = "^0x[0-9a-f]+$",
    .text_pattern = "\\(\\w+\\)\\n(CONST )?\\d+ \\[",
    .noise = {
      { "_", "\\b(node|leaf)_\\d+", "\\1" },
      { NULL, "^(CONST )?\\d+ \\[", "\\1[" },
    },
    .kind_pattern = "(CONST|[^\\n]*\\z)",
  },
  {
    .name = "DOT",
    .noise = { ADDRESSES },
  },
};
