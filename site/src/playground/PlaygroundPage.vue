<script setup lang="ts">
// The playground where `warplab serve` has sent the page, and elsewhere the slot, which says how
// to get it. Only the first loads the editor.
import { type Component, onMounted, ref, shallowRef } from 'vue';
import { useTranslate } from '../theme/page';
import { isServed } from './token';

const t = useTranslate();
const playground = shallowRef<Component>();
const failed = ref(false);

onMounted(async () => {
  if (!isServed()) return;
  try {
    playground.value = (await import('./Playground.vue')).default;
  } catch {
    failed.value = true;
  }
});
</script>

<template>
  <main>
    <div class="static-only vp-doc"><slot /></div>
    <component :is="playground" v-if="playground" />
    <p v-if="failed" class="callout mistake" role="alert">
      {{
        t(
          'The editor could not be loaded. Is warplab serve still running?',
          '编辑器加载失败。warplab serve 还在运行吗？',
        )
      }}
    </p>
  </main>
</template>

<style scoped>
.static-only {
  max-width: 808px;
  margin: 0 auto;
  padding: 40px 24px 80px;
}
.static-only :deep(img) {
  border: 1px solid var(--vp-c-divider);
  border-radius: 10px;
}
</style>
