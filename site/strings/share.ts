import { defineCatalogue } from "./catalogue.ts";
import { formatNumber } from "./format.ts";

export const shareStrings = defineCatalogue(
  {
    formatLabel: "Way to share",
    creatingLink: "Making the link…",
    formats: {
      link: {
        name: "Link",
        about:
          "The tables, items, access patterns and current request travel inside the link, after the #, so no server sees them. Anyone who has the link can read them all.",
        copy: "Copy link",
      },
      iframe: {
        name: "iframe",
        about: "For a page that allows frames but no scripts. Readers can edit and run the request where it stands.",
        copy: "Copy HTML",
      },
      markdown: {
        name: "Markdown",
        about:
          "For GitHub, Zenn, Qiita and dev.to: the request, a picture of its partitions, and a link that opens it here.",
        copy: "Copy Markdown",
      },
      codepen: {
        name: "CodePen",
        about: "Paste this into the HTML box of a new pen. Zenn, Qiita and dev.to can then embed the pen, and it runs.",
        copy: "Copy HTML",
      },
    },
    length: (characters: number) => `The link has ${formatNumber(characters)} characters.`,
    long: "Some chat tools and mail programs cut a link this long. If it does not arrive whole, send the file.",
    local: "This page is served from your own computer, so its links open only there. The file opens anywhere.",
    tooLarge: "This workspace is too large for a link",
    sendTheFile: "Send the file instead. It holds the same things, and opens with Import.",
    pictureText: "The table's partitions",
    runIt: "Run it in Dynascope",
    uploadPicture: (file: string) => `Upload the picture with your article, and put its address in place of ${file}.`,
    runFirst: "Run the request first, and the picture will show the partitions that it touches.",
    downloadPicture: "Download picture",
  },
  {
    formatLabel: "共有の方法",
    creatingLink: "リンクを作成しています…",
    formats: {
      link: {
        name: "リンク",
        about:
          "テーブル、項目、アクセスパターン、現在のリクエストは、リンクの # より後ろに入るため、サーバーには送られません。リンクを知っている人は、そのすべてを読めます。",
        copy: "リンクをコピー",
      },
      iframe: {
        name: "iframe",
        about: "フレームは使えてもスクリプトは使えないページ向けです。読者はその場でリクエストを編集して実行できます。",
        copy: "HTML をコピー",
      },
      markdown: {
        name: "Markdown",
        about:
          "GitHub、Zenn、Qiita、dev.to 向けです。リクエスト、パーティションの図、ここで開くためのリンクが入ります。",
        copy: "Markdown をコピー",
      },
      codepen: {
        name: "CodePen",
        about: "新しい Pen の HTML 欄に貼り付けてください。その Pen は Zenn、Qiita、dev.to に埋め込んで実行できます。",
        copy: "HTML をコピー",
      },
    },
    length: (characters) => `リンクの長さは ${formatNumber(characters)} 文字です。`,
    long: "この長さのリンクは、チャットやメールで途中が切れることがあります。うまく届かない場合はファイルを送ってください。",
    local:
      "このページはお使いのコンピューターから配信されているため、リンクもそこでしか開けません。ファイルならどこでも開けます。",
    tooLarge: "このワークスペースは、リンクに入れるには大きすぎます",
    sendTheFile: "代わりにファイルを送ってください。同じ内容が入っていて、「インポート」から開けます。",
    pictureText: "テーブルのパーティション",
    runIt: "Dynascope で実行する",
    uploadPicture: (file) => `図を記事と一緒にアップロードし、${file} をそのアドレスに置き換えてください。`,
    runFirst: "先にリクエストを実行すると、アクセスしたパーティションが図に示されます。",
    downloadPicture: "図をダウンロード",
  },
);
