import fs from "fs";
class Game {
    constructor(private a: number[]) {}
    lead(): number {
        const { a } = this, row = [...a];
        for (let i = a.length - 1; i >= 0; i--)
            for (let j = i + 1; j < a.length; j++) row[j] = Math.max(a[i] - row[j], a[j] - row[j - 1]);
        return row.at(-1)!;
    }
}
export default function main(): void {
    console.log(new Game(fs.readFileSync(0, "utf8").trim().split(/\s+/).slice(1).map(Number)).lead() >= 0);
}
if (require.main === module) main();
