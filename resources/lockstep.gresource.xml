<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/lockstep/Lockstep">
    <file>css/high-contrast.css</file>
    <file>css/style.css</file>
    <file>ui/lks-calls-page.ui</file>
    <file>ui/lks-comm-page.ui</file>
    <file>ui/lks-config-page.ui</file>
    <file>ui/lks-details.ui</file>
    <file>ui/lks-divergence-page.ui</file>
    <file>ui/lks-drop-zone.ui</file>
    <file>ui/lks-file-list.ui</file>
    <file>ui/lks-folder-picker.ui</file>
    <file>ui/lks-graph-chooser.ui</file>
    <file>ui/lks-graph-page.ui</file>
    <file>ui/lks-kernel-page.ui</file>
    <file>ui/lks-matrix-bar.ui</file>
    <file>ui/lks-memory-page.ui</file>
    <file>ui/lks-notice.ui</file>
    <file>ui/lks-metric-bar.ui</file>
    <file>ui/lks-preferences.ui</file>
    <file>ui/lks-problems-button.ui</file>
    <file>ui/lks-query-bar.ui</file>
    <file>ui/lks-recent-list.ui</file>
    <file>ui/lks-reload-bar.ui</file>
    <file>ui/lks-rule-list.ui</file>
    <file>ui/lks-rules-button.ui</file>
    <file>ui/lks-series-view.ui</file>
    <file>ui/lks-shortcuts.ui</file>
    <file>ui/lks-summary-page.ui</file>
    <file>ui/lks-table-view.ui</file>
    <file>ui/lks-window.ui</file>
    <file>ui/lks-zoom-buttons.ui</file>
    <file alias="icons/scalable/actions/lks-collapse-symbolic.svg">icons/lks-collapse-symbolic.svg</file>
    <file alias="icons/scalable/actions/lks-config-symbolic.svg">icons/lks-config-symbolic.svg</file>
    <file alias="icons/scalable/actions/lks-divergence-symbolic.svg">icons/lks-divergence-symbolic.svg</file>
    <file alias="icons/scalable/actions/lks-calls-symbolic.svg">icons/lks-calls-symbolic.svg</file>
    <file alias="icons/scalable/actions/lks-expand-symbolic.svg">icons/lks-expand-symbolic.svg</file>
    <file alias="icons/scalable/actions/lks-graph-symbolic.svg">icons/lks-graph-symbolic.svg</file>
    <file alias="icons/scalable/actions/lks-kernel-symbolic.svg">icons/lks-kernel-symbolic.svg</file>
    <file alias="icons/scalable/actions/lks-memory-symbolic.svg">icons/lks-memory-symbolic.svg</file>
    <file alias="icons/scalable/actions/lks-summary-symbolic.svg">icons/lks-summary-symbolic.svg</file>
    <file alias="icons/scalable/actions/lks-swap-symbolic.svg">icons/lks-swap-symbolic.svg</file>
    <file alias="icons/scalable/actions/lks-timeline-symbolic.svg">icons/lks-timeline-symbolic.svg</file>
    <file alias="icons/scalable/apps/io.github.lockstep.Lockstep.svg">icons/io.github.lockstep.Lockstep.svg</file>
  </gresource>
</gresources>
