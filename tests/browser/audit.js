// Runs inside a report, and returns what a reader would find wrong with it as it is laid out.
(() => {
    const SLACK_PIXELS = 1;
    const CONTRAST_MIN = 4.5;
    const FONT_PIXELS_MIN = 11;
    const problems = [];

    const labelsOnPage = () => {
        const labels = [];
        const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
        while (walker.nextNode()) {
            const node = walker.currentNode;
            const range = document.createRange();
            range.selectNodeContents(node);
            for (const box of node.data.trim() ? range.getClientRects() : [])
                labels.push({node, box, name : JSON.stringify(node.data.trim().slice(0, 40))});
        }
        return labels.sort((a, b) => a.box.top - b.box.top);
    };

    const checkOverflow = labels => {
        const page = document.documentElement;
        if (page.scrollWidth > page.clientWidth)
            problems.push(`overflow: the page is ${page.scrollWidth} wide in ${page.clientWidth}`);
        for (const {node, box, name} of labels) {
            const holder = node.parentElement.closest('td, th, pre, figure, body');
            const limit = holder.getBoundingClientRect();
            // Kept white space may hang over the edge, where it is not seen.
            const hang = holder.tagName === 'PRE' ? Infinity : SLACK_PIXELS;
            if (box.left < limit.left - SLACK_PIXELS || box.right > limit.right + hang ||
                holder.scrollWidth > holder.clientWidth + SLACK_PIXELS)
                problems.push(`overflow: ${name} leaves its ${holder.tagName}`);
        }
    };

    const checkOverlap = labels => labels.forEach((first, index) => {
        for (let i = index + 1; i < labels.length; i++) {
            const second = labels[i];
            if (second.box.top >= first.box.bottom - SLACK_PIXELS)
                break;
            const shared = Math.min(first.box.right, second.box.right) -
                           Math.max(first.box.left, second.box.left);
            if (first.node !== second.node && shared > SLACK_PIXELS)
                problems.push(`overlap: ${first.name} and ${second.name}`);
        }
    });

    // By WCAG 2.
    const luminance = colour => {
        const [red, green, blue] =
            colour.match(/[\d.]+/g)
                .map(part => part / 255)
                .map(part => part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
    };

    const backgroundOf = element => {
        const colour = element ? getComputedStyle(element).backgroundColor : 'rgb(255, 255, 255)';
        return colour === 'rgba(0, 0, 0, 0)' ? backgroundOf(element.parentElement) : colour;
    };

    const checkLegibility = labels => {
        for (const {node, name} of labels) {
            const style = getComputedStyle(node.parentElement);
            const ink = luminance(node.parentElement.closest('svg') ? style.fill : style.color);
            const paper = luminance(backgroundOf(node.parentElement));
            if ((Math.max(ink, paper) + 0.05) / (Math.min(ink, paper) + 0.05) < CONTRAST_MIN)
                problems.push(`faint: ${name}`);
            if (parseFloat(style.fontSize) < FONT_PIXELS_MIN)
                problems.push(`tiny: ${name}`);
        }
    };

    const checkMarkup = () => {
        for (const element of document.querySelectorAll('*')) {
            const values =
                [...element.attributes ].filter(({name}) => /^(c?[xy]\d?|d|width)$/.test(name));
            if (element.matches('script, iframe, object, img, a') ||
                element.getAttributeNames().some(name => name.startsWith('on')))
                problems.push(`active: ${element.outerHTML.slice(0, 60)}`);
            if (values.some(({value}) => /nan|inf/.test(value)))
                problems.push(`unplaced: ${element.outerHTML.slice(0, 60)}`);
        }
    };

    const count = selector => document.querySelectorAll(selector).length;
    const answers = document.querySelector('.answers')?.getBoundingClientRect();
    document.querySelectorAll('details').forEach(fold => fold.open = true);
    const labels = labelsOnPage();
    checkOverflow(labels);
    checkOverlap(labels);
    checkLegibility(labels);
    checkMarkup();
    return {
        problems : [...new Set(problems) ].slice(0, 20),
        answers_fit : answers?.bottom <= innerHeight,
        is_dark : luminance(backgroundOf(document.body)) < 0.5,
        marks : Object.fromEntries([
            'trial', 'interval', 'bound', 'line', 'events', 'window', 'hatched', 'cliff', 'pool'
        ].map(name => [name, count(`.${name}`)])),
        text : document.body.innerText,
    };
})()
