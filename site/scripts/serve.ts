// Serves a built site to this machine only. Usage: [PORT=4173] serve.ts [FOLDER]
import { base } from '../src/build/settings';
import { staticServer } from './static-server';

const port = Number(process.env.PORT ?? 4173);
staticServer(process.argv[2] ?? '.vitepress/dist')
  .on('error', (error) => {
    console.error(`Cannot serve on port ${port}: ${error.message}. Set PORT to choose another.`);
    process.exit(1);
  })
  .listen(port, '127.0.0.1', () => console.log(`The course is at http://127.0.0.1:${port}${base}`));
