<script setup lang="ts">
// A text from exercises.toml: paragraphs of plain text, with `code` in backticks.
defineProps<{ text: string }>();
</script>

<template>
  <p v-for="(paragraph, number) in text.split(/\n\s*\n/)" :key="number">
    <template v-for="(part, at) in paragraph.split(/`([^`]*)`/)" :key="at">
      <code v-if="at % 2">{{ part }}</code>
      <template v-else>{{ part }}</template>
    </template>
  </p>
</template>
